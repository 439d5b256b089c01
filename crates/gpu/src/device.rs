//! The devices of this machine, and the choice of one.

use std::fmt;
use std::sync::{LazyLock, OnceLock};

use bytesize::ByteSize;
use cl3::device::*;
use npuz_core::{Stop, one_line};

use crate::driver::{Context, DeviceId, keeping_signals};

const NO_DEVICE: &str = "no OpenCL device was found; install your GPU's OpenCL driver and the \
    loader (on Debian: ocl-icd-libopencl1, with nvidia-opencl-icd, mesa-opencl-icd or \
    intel-opencl-icd), or pocl-opencl-icd to try it on the processor";

/// A GPU, or anything else that an OpenCL driver offers. It displays as its name and driver.
pub struct Device {
    name: String,
    is_gpu: bool,
    pub(crate) compute_units: usize,
    pub(crate) memory: u64,
    pub(crate) largest_buffer: u64,
    id: DeviceId,
    context: OnceLock<Result<Context, Stop>>,
}

static DEVICES: LazyLock<Vec<Device>> = LazyLock::new(|| {
    let mut devices: Vec<Device> =
        keeping_signals(|| DeviceId::all().filter_map(Device::usable).collect());
    devices.sort_by_key(|device| !device.is_gpu);
    devices
});

/// The devices by their numbers, with the GPUs first. If there is none, the error says what to install.
pub fn devices() -> Result<&'static [Device], Stop> {
    if DEVICES.is_empty() { Err(Stop::Unsupported(NO_DEVICE.to_owned())) } else { Ok(&DEVICES) }
}

/// The device with this number.
pub fn device(number: usize) -> Result<&'static Device, Stop> {
    let devices = devices()?;
    devices.get(number).ok_or_else(|| {
        let last = devices.len() - 1;
        Stop::Unsupported(format!(
            "there is no device {number}: the last here is {last}; `npuz list` shows them"
        ))
    })
}

impl Device {
    fn usable((driver, id): (String, DeviceId)) -> Option<Self> {
        let needs = [CL_DEVICE_AVAILABLE, CL_DEVICE_COMPILER_AVAILABLE];
        if needs.into_iter().any(|need| id.property(need) == Some(0_u32)) {
            return None;
        }
        let text = |name| id.property::<String>(name).map(|text| text.trim().to_owned());
        let name = format!("{} ({driver} {})", text(CL_DEVICE_NAME)?, text(CL_DRIVER_VERSION)?);
        Some(Self {
            name: one_line(&name).into_owned(),
            is_gpu: id.property::<u64>(CL_DEVICE_TYPE)? & CL_DEVICE_TYPE_GPU != 0,
            compute_units: id.property::<u32>(CL_DEVICE_MAX_COMPUTE_UNITS)? as usize,
            memory: id.property(CL_DEVICE_GLOBAL_MEM_SIZE)?,
            largest_buffer: id.property(CL_DEVICE_MAX_MEM_ALLOC_SIZE)?,
            id,
            context: OnceLock::new(),
        })
    }

    /// Whether it is a GPU, and not the processor or some other device.
    pub fn is_gpu(&self) -> bool {
        self.is_gpu
    }

    /// Its memory in bytes.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    pub(crate) fn context(&self) -> Result<&Context, Stop> {
        self.context.get_or_init(|| Context::new(self.id)).as_ref().map_err(Stop::clone)
    }

    /// Refuses `tables` bytes in one buffer that do not fit, or not beside `others`.
    pub(crate) fn check_room(&self, tables: u64, others: u64) -> Result<(), Stop> {
        let room = self.largest_buffer.min(self.memory.saturating_sub(others));
        if tables <= room {
            return Ok(());
        }
        Err(Stop::Unsupported(format!(
            "the tables take {}, and {self} has memory for {}; use smaller ones or another device",
            ByteSize(tables),
            ByteSize(room)
        )))
    }
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
