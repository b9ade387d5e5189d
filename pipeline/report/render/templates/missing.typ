// Finds the characters that no font has: they measure exactly as the box that is drawn in their place.
#set text(font: json(bytes(sys.inputs.fonts)), fallback: false, top-edge: "bounds", bottom-edge: "bounds")
#context {
  let absent = measure("\u{10FFFD}")
  let is-missing(character) = {
    let size = measure(character)
    // A combining mark's box takes no width.
    size.height == absent.height and size.width in (absent.width, 0pt)
  }
  [#metadata(sys.inputs.text.codepoints().filter(is-missing)) <missing>]
}
