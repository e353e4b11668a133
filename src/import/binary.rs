//! A cursor over little-endian data that fails, and never panics or over-allocates, when it runs out.

use anyhow::Context;
use bytemuck::Pod;

pub struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn bytes(&mut self, count: usize) -> anyhow::Result<&'a [u8]> {
        self.0.split_off(..count).context("it is cut short")
    }

    pub fn value<T: Pod>(&mut self) -> anyhow::Result<T> {
        Ok(bytemuck::pod_read_unaligned(self.bytes(size_of::<T>())?))
    }

    pub fn values<T: Pod>(&mut self, count: usize) -> anyhow::Result<Vec<T>> {
        Ok(bytemuck::pod_collect_to_vec(self.bytes(count.saturating_mul(size_of::<T>()))?))
    }

    /// A 16-bit count, then that many values.
    pub fn counted<T: Pod>(&mut self) -> anyhow::Result<Vec<T>> {
        let count = self.value::<u16>()?;
        self.values(count.into())
    }

    /// Text that ends at a zero byte.
    pub fn terminated_text(&mut self) -> anyhow::Result<String> {
        let length = self.0.iter().position(|&byte| byte == 0).unwrap_or(self.0.len());
        self.padded_text(length + 1)
    }

    /// Text in a field of `length` bytes. These formats come from Windows, before Unicode.
    pub fn padded_text(&mut self, length: usize) -> anyhow::Result<String> {
        let text = self.bytes(length)?.split(|&byte| byte == 0).next().unwrap_or_default();
        Ok(encoding_rs::WINDOWS_1252.decode(text).0.into_owned())
    }
}
