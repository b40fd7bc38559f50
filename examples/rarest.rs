//! Runs a soup to ash, takes its census, and identifies the rarest object in it.

use teralife::{Edges, Setup};

fn main() -> teralife::Result<()> {
    let mut soup = Setup::soup().size("512".parse()?).edges(Edges::Wrap).seed(1).build()?;
    let census = soup.settle(100_000)?;
    println!("{census}");
    if let Some(rarest) = census.objects.last() {
        println!("\nThe rarest is at {:?}:", rarest.at);
        println!("{}", Setup::named(&rarest.apgcode).build()?.identify(10_000)?);
    }
    Ok(())
}
