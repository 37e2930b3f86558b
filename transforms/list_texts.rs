const TEXTS: &[&dyn Transform] = &[];
