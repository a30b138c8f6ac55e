//! Keeps a slow disk from holding up whoever writes to it.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;

/// The most bytes that may wait for the disk.
pub(crate) const MOST_WAITING: usize = 64 << 20;

/// A writer that never waits. It fails once the disk has failed, or is too far behind.
pub(crate) struct Spool {
    bytes: Sender<Vec<u8>>,
    waiting: Arc<AtomicUsize>,
    most: usize,
}

impl Spool {
    /// Also gives the thread that writes to `disk`. It ends after the spool is dropped.
    pub(crate) fn start(
        mut disk: impl Write + Send + 'static,
        most: usize,
    ) -> io::Result<(Self, JoinHandle<io::Result<()>>)> {
        let ((bytes, to_write), waiting) = (channel::<Vec<u8>>(), Arc::new(AtomicUsize::new(0)));
        let spool = Self { bytes, waiting: waiting.clone(), most };
        let work = move || {
            to_write.into_iter().try_for_each(|bytes| {
                disk.write_all(&bytes).map(|()| _ = waiting.fetch_sub(bytes.len(), Relaxed))
            })
        };
        Ok((spool, std::thread::Builder::new().name("recorder disk".to_owned()).spawn(work)?))
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // It counts what is refused too, so that nothing is written after a gap.
        if self.waiting.fetch_add(bytes.len(), Relaxed) > self.most {
            self.most = 0;
            let message = format!(
                "the disk fell more than {} MiB behind, so the recording ends there",
                MOST_WAITING >> 20
            );
            return Err(io::Error::new(io::ErrorKind::TimedOut, message));
        }
        self.bytes.send(bytes.to_vec()).map_err(|_| io::ErrorKind::BrokenPipe)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_disk_that_takes_nothing_fails_the_writer_and_does_not_hold_it() {
        let (mut reader, disk) = io::pipe().unwrap();
        let (mut spool, thread) = Spool::start(disk, 1 << 20).unwrap();
        let taken = (0..1000).take_while(|_| spool.write_all(&[7; 10_000]).is_ok()).count();
        assert!((100..200).contains(&taken), "{taken}");

        let reading = std::thread::spawn(move || io::copy(&mut reader, &mut io::sink()).unwrap());
        assert!(spool.write_all(&[7]).is_err(), "nothing follows a gap");
        drop(spool);
        thread.join().unwrap().unwrap();
        assert_eq!(reading.join().unwrap(), 10_000 * taken as u64);
    }
}
