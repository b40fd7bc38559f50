//! Files and pasted text give the cells that they mean, or are refused with the cause.

mod odd_files;
mod old_formats;
mod pasted;

fn refusal(bytes: impl Into<Vec<u8>>) -> String {
    teralife_formats::Pattern::from_bytes("f", bytes).err().expect("it should have been refused").to_string()
}
