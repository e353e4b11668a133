pub fn run(_p: Option<std::path::PathBuf>) -> anyhow::Result<()> {
    anyhow::bail!("the editor is not built yet")
}
