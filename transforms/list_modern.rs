mod backend_arguments;
mod flatten_arguments;
mod for_each_splat;
mod sleep_hack;
mod time_sleep;

const MODERN: &[&dyn Transform] = &[
    &for_each_splat::ForEachSplat,
    &flatten_arguments::FlattenArguments,
    &backend_arguments::BackendArguments,
    &time_sleep::TimeSleep,
    &sleep_hack::SleepHack,
];
