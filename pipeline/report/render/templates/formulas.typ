// Typesets a `Math` (formulas.py).
#let typeset(it) = {
  let parts = if it.kind != "table" { it.parts.map(typeset) }
  let given(at) = if it.parts.at(at).kind != "row" or it.parts.at(at).parts != () { parts.at(at) }
  // A symbol gets the italics and the spacing of mathematics, and a string does not.
  if it.kind in ("variable", "operator") { [#symbol(it.text)] }
  else if it.kind in ("upright", "text") { math.upright(it.text) }
  else if it.kind == "function" { math.op(it.text, limits: it.text in ("lim", "max", "min", "sup", "inf")) }
  else if it.kind == "space" { h(float(it.text) * 1em) }
  else if it.kind == "row" { [#parts.join()] }
  else if it.kind == "fraction" { math.frac(..parts) }
  else if it.kind == "stack" { math.vec(delim: none, ..parts) }
  else if it.kind == "root" { math.root(given(1), parts.first()) }
  else if it.kind == "scripts" { math.attach(parts.first(), b: given(1), t: given(2)) }
  else if it.kind == "limits" { math.attach(math.limits(parts.first()), b: given(1), t: given(2)) }
  else if it.kind == "accent" { math.accent(parts.first(), it.text) }
  else if it.kind == "over" { (if it.text == "―" { math.overline } else { math.overbrace })(parts.first()) }
  else if it.kind == "under" { (if it.text == "―" { math.underline } else { math.underbrace })(parts.first()) }
  else if it.kind == "fenced" { math.lr(parts.join()) }
  else if it.kind == "table" {
    let rows = it.parts.map(row => row.parts.map(typeset))
    if it.text == "right" { rows = rows.map(row => (row.map(math.display).join($&$.body),)) }
    math.mat(delim: none, align: if it.text == "left" { left } else { center }, row-gap: 0.5em, column-gap: 1em, ..rows)
  } else { panic("no such kind: " + it.kind) }
}

// An `Equation` (document.py), made smaller if the page is too narrow for it.
#let equation(it) = context {
  let body = math.equation(block: true, alt: it.latex, typeset(it.math))
  let fit = calc.min(1, 164mm / (measure(body).width + 1pt))
  block(width: 100%, sticky: true, text(size: fit * 1em, body))
}
