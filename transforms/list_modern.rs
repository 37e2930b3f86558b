const MODERN: &[&dyn Transform] = &[];
