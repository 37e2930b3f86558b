//! Waits out a forge's rate limit, as the documentation of GitHub and GitLab asks.

use std::thread::sleep;
use std::time::{Duration, Instant};

use super::Error;
use crate::system::interrupt;

/// The wait if the forge names none. It doubles with each attempt, so that all of them outlast an hourly limit.
const FIRST_WAIT: Duration = Duration::from_secs(60);
const RETRIES: u32 = 6;
/// No limit of GitHub or GitLab.com lasts this long, so a longer wait is not worth it.
const LONGEST_WAIT: Duration = Duration::from_secs(2 * 60 * 60);
const POLL: Duration = Duration::from_millis(100);

/// Makes `request`, and repeats it while the forge limits the rate. `on_wait` is told of each wait.
pub(super) fn despite_rate_limit<T>(
    on_wait: &dyn Fn(Duration),
    request: impl Fn() -> Result<T, Error>,
) -> Result<T, Error> {
    for attempt in 0..RETRIES {
        let result = request();
        let Err(Error::RateLimited { wait, .. }) = &result else { return result };
        let wait = wait.unwrap_or(FIRST_WAIT * 2_u32.pow(attempt));
        if wait > LONGEST_WAIT {
            return result;
        }
        on_wait(wait);
        let start = Instant::now();
        while start.elapsed() < wait {
            if interrupt::is_requested() {
                return result;
            }
            sleep(POLL);
        }
    }
    request()
}
