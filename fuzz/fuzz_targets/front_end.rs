#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tflift::invariants::front_end(bytes));
