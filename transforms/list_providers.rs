const PROVIDERS: &[&dyn Transform] = &[];
