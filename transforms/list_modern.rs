mod backend_arguments;
mod flatten_arguments;
mod for_each_splat;
mod sleep_hack;
mod templatefile;
mod time_sleep;

/// These follow the translation of templates, and come before the transforms that follow values through them.
const OPTIONAL: &[&dyn Transform] = &[&templatefile::Templatefile, &time_sleep::TimeSleep];

const MODERN: &[&dyn Transform] = &[
    &for_each_splat::ForEachSplat,
    &flatten_arguments::FlattenArguments,
    &backend_arguments::BackendArguments,
    &sleep_hack::SleepHack,
];
