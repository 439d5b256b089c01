//! One run of a program under a meter's limits.

use std::io::{self, ErrorKind, Write};
use std::process::{ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use npuz_core::{Meter, Stop};

use crate::conventions::Request;
use crate::output::Output;
use crate::program::Program;
use crate::system::{Guard, ProcessTree, was_told_to_end};

const SHORTEST_PAUSE: Duration = Duration::from_micros(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(5);
/// How long to wait for pipes that should be closed, and for a signal that may be on its way.
const GRACE: Duration = Duration::from_millis(250);

/// Gives `request` to the program, and returns its output if it ends well and within the limits.
/// However it ends, none of its processes is left.
pub fn run(
    program: &Program,
    request: &Request,
    guard: &Guard,
    meter: &mut Meter,
) -> Result<Output, Stop> {
    let (mut processes, mut output) = start(program, request, guard).map_err(|error| {
        Stop::Failed(format!("cannot start {:?}: {error}{}", program.path(), advice(&error)))
    })?;
    let watched = watch(&mut processes, &mut output, meter);
    let ended = processes.end();
    if let Some(time) = processes.cpu_time() {
        meter.report_cpu_time(time);
    }
    watched.and(hold(processes.peak_bytes(), meter))?;
    let status = ended.map_err(lost)?;
    output.receive(GRACE)?;
    if status.success() {
        return Ok(output);
    }
    if was_told_to_end(status) {
        // A batch system signals every process of a job. If ours comes a moment later, this run was
        // interrupted, and must not be recorded as the program's crash.
        thread::sleep(GRACE);
        if meter.stop_check().check() == Err(Stop::Interrupted) {
            return Err(Stop::Interrupted);
        }
    }
    Err(Stop::Failed(output.with_errors(&describe(status))))
}

fn start<'a>(
    program: &Program,
    request: &Request,
    guard: &'a Guard,
) -> io::Result<(ProcessTree<'a>, Output)> {
    let (stdout, stdout_end) = io::pipe()?;
    let (stderr, stderr_end) = io::pipe()?;
    let output = Output::collect(stdout, stderr)?;
    let mut command = program.command();
    command.args(&request.argument).stdin(Stdio::piped()).stdout(stdout_end).stderr(stderr_end);
    let (processes, mut stdin) = ProcessTree::start(command, guard)?;
    // The program is free not to read its request.
    const FITS_ANY_PIPE: usize = 4096;
    if request.input.len() <= FITS_ANY_PIPE {
        let _ = stdin.write_all(request.input.as_bytes());
    } else {
        // A map may fill the pipe, and the limits must be watched meanwhile.
        let input = request.input.clone();
        thread::Builder::new().spawn(move || stdin.write_all(input.as_bytes()))?;
    }
    Ok((processes, output))
}

/// Follows the program until it ends or passes a limit.
fn watch(processes: &mut ProcessTree, output: &mut Output, meter: &Meter) -> Result<(), Stop> {
    // Pauses grow with the time waited, so a short run is timed closely and a long one is left alone.
    let pause_since = |start: Instant| (start.elapsed() / 8).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
    let started = Instant::now();
    let mut next_poll = started;
    let mut closed = None;
    while !processes.has_ended().map_err(lost)? {
        meter.stop_check().check()?;
        let now = Instant::now();
        if now >= next_poll {
            processes.poll();
            if processes.peak_bytes() > meter.budget().remaining() as u64 {
                return hold(processes.peak_bytes(), meter);
            }
            // Looking at many large processes is slow, and must not take a core from them.
            next_poll = Instant::now() + (4 * now.elapsed()).min(10 * LONGEST_PAUSE);
        }
        match closed {
            Some(closed) => thread::sleep(pause_since(closed)),
            None => closed = output.receive(pause_since(started))?.then(Instant::now),
        }
    }
    Ok(())
}

/// Charges `bytes` to the run for a moment, which makes them its peak, or else the limit.
fn hold(bytes: u64, meter: &Meter) -> Result<(), Stop> {
    let (bytes, room) = (bytes.try_into().unwrap_or(usize::MAX), meter.budget().remaining());
    meter.budget().claim(room.min(bytes))?;
    meter.budget().claim(bytes).map(drop)
}

fn lost(error: io::Error) -> Stop {
    Stop::Failed(format!("cannot wait for the program: {error}"))
}

fn describe(status: ExitStatus) -> String {
    match status.code() {
        Some(code) => format!("exited with status {code}"),
        None => format!("ended by {status}").replace("signal:", "signal"),
    }
}

fn advice(error: &io::Error) -> &'static str {
    // The file was there a moment ago, so what is missing is the interpreter that it names.
    match error.kind() {
        ErrorKind::NotFound => "; check its #! line, which must not end in a carriage return",
        ErrorKind::PermissionDenied | ErrorKind::WouldBlock | ErrorKind::OutOfMemory => "",
        _ => "; a script needs a #! line, or its interpreter first in the command",
    }
}
