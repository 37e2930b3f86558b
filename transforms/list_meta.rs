const META: &[&dyn Transform] = &[];
