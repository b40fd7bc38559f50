fn main() -> std::process::ExitCode {
    teralife::cli::main()
}
