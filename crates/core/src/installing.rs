//! How to install what is missing, on the system that the program was built for.

const fn on_this_system(windows: &'static str, macos: &'static str, other: &'static str) -> &'static str {
    if cfg!(windows) {
        windows
    } else if cfg!(target_os = "macos") {
        macos
    } else {
        other
    }
}

pub const DRIVER: &str = on_this_system(
    "Install your card's latest driver from its maker",
    "It takes a Mac with Metal, which a virtual machine may lack",
    "Install your card's Vulkan driver, or a software one (Debian and Ubuntu: apt install mesa-vulkan-drivers libvulkan1)",
);

pub const FFMPEG: &str =
    on_this_system("winget install ffmpeg", "brew install ffmpeg", "Debian and Ubuntu: apt install ffmpeg");

pub const DESKTOP: &str = on_this_system(
    "The viewer needs a desktop",
    "The viewer needs a desktop",
    "The viewer needs a desktop or xvfb-run, and on Debian and Ubuntu: \
     apt install libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1",
);
