//! The checksum that dressed maps hold: CRC-32, as in zlib.

use flate2::Crc;

pub fn checksum(bytes: impl AsRef<[u8]>) -> u32 {
    let mut crc = Crc::new();
    crc.update(bytes.as_ref());
    crc.sum()
}
