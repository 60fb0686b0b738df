//! Mutated input for every parser. It may be refused, but must bring no panic and no hang.
//!
//! `SHEETLAB_CASES` sets the number of cases for each test. A case depends on its number alone.

mod files;
mod finds;
mod formulas;
mod mutate;
mod tables;
mod workbooks;

use std::{
    collections::BTreeMap,
    fmt::Debug,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use rand::{SeedableRng, rngs::ChaCha8Rng as Rng};

/// Far beyond what any case takes on a busy machine.
const HANG: Duration = Duration::from_secs(120);

/// As the program's threads have.
const STACK_BYTES: usize = 16 << 20;

/// `uses` tells whether the input was accepted. Some must be, or the cases do not get past the first check.
fn fuzz<T: Debug + 'static>(usual: u64, make: impl Fn(&mut Rng) -> T + Send + 'static, uses: fn(&T) -> bool) {
    let cases = std::env::var("SHEETLAB_CASES").map_or(usual, |count| count.parse().unwrap());
    let (started, starts) = mpsc::channel();
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let (mut accepted, mut panics) = (0, BTreeMap::new());
        for number in 0..cases {
            let input = make(&mut Rng::seed_from_u64(number));
            let case = format!("case {number}: {input:?}");
            started.send(case.clone()).unwrap();
            match catch_unwind(AssertUnwindSafe(|| uses(&input))) {
                Ok(is_accepted) => accepted += u64::from(is_accepted),
                Err(panic) => {
                    let text = panic.downcast_ref::<String>().map(String::as_str);
                    let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
                    panics.entry(format!("{cause:.200}")).or_insert(case);
                }
            }
        }
        (accepted, panics)
    });
    let mut current = String::new();
    loop {
        match starts.recv_timeout(HANG) {
            Ok(case) => current = case,
            Err(RecvTimeoutError::Timeout) => panic!("no end to {current}"),
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    let (accepted, panics) = worker.unwrap().join().unwrap();
    println!("{accepted} of {cases} cases were accepted");
    let panics = String::from_iter(panics.iter().map(|(cause, case)| format!("\n{cause}\n  {case}")));
    assert!(panics.is_empty(), "{panics}");
    assert!(accepted > 0);
}
