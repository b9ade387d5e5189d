// Draws a `Document` (document.py). A string that is placed as content is never parsed as markup.
#let report = json(bytes(sys.inputs.report))
#let settings = json(bytes(sys.inputs.settings))

#let navy = rgb("17365d")
#let blue = rgb("1f5fa8")
#let grey = rgb("5b6572")
#let rule = 0.5pt + rgb("ccd3dc")
#let wash = rgb("f1f5fa")
#let violet = rgb("4b3f94")
#let marks = (
  disputed: ("8a4500", "fdebd0"),
  supported: ("1b5e34", "e0f2e5"),
  contradicted: ("ffffff", "a3221b"),
  unconfirmed: ("8a4500", "fdebd0"),
  not_a_claim: ("5b6572", "eef1f5"),
)
// The serif is small for its size, and Chinese needs more room between lines.
#let (size, leading) = if settings.cjk { (9.8pt, 0.85em) } else { (11pt, 0.62em) }

#let letters-in-a-row = regex("[\\p{Latin}\\p{Cyrillic}\\p{Greek}!-~]+")

// Lets a word that would overrun its column break anywhere, without adding a character to what is copied.
#let breakable(words, longest) = {
  let from = 0
  // A pattern that counts the letters itself would take longer than all the rest of the typesetting.
  if words.len() > longest and words.split(" ").any(word => word.len() >= longest) {
    for word in words.matches(letters-in-a-row).filter(word => word.text.codepoints().len() >= longest) {
      words.slice(from, word.start)
      let letters = word.text.clusters().map(box).join()
      // The outer box first tries the word on a line of its own.
      if word.text.len() < 40 { box(letters) } else { letters }
      from = word.end
    }
  }
  [#words.slice(from)]
}

#let span(it, longest) = {
  let words = breakable(it.text, longest)
  let body = if it.style == "plain" { words } else if it.style == "code" {
    text(font: ("DejaVu Sans Mono", ..settings.fonts), size: 0.82em, hyphenate: false, words)
  } else if it.style == "math" {
    math.equation(alt: it.text, typeset(it.math))
  } else if it.style == "gap" {
    text(fill: grey, style: "italic", words)
  } else if it.style == "analysis" {
    sym.wj + text(font: "Libertinus Serif", fill: violet, super(typographic: false, size: 0.75em, it.text))
  } else {
    let (ink, paper) = marks.at(it.style).map(rgb)
    let mark = text(size: size * 0.78, weight: "regular", fill: ink, it.text)
    box(fill: paper, radius: 2pt, inset: (x: 2.5pt), outset: (y: 2pt), mark)
  }
  // The CJK font has no bold, so colour does that work too.
  if it.strong { text(fill: if settings.cjk { rgb("124a8c") } else { navy }, strong(body)) } else { body }
}

#let reference(it, longest) = {
  if it.name != "" {
    let name = breakable(it.name, longest)
    if it.target == "" { name } else { link(it.target, name) }
    sym.space.nobreak
  }
  link(label("source-" + str(it.number)), text(fill: blue, "[" + str(it.number) + "]"))
  breakable(it.detail, longest)
}

#let inline(pieces, longest: 50) = for it in pieces {
  if it.type == "Span" { span(it, longest) } else {
    for piece in it.spans { span(piece, longest) }
    let references = it.references.map(each => [#each.before#reference(each, longest)]).join()
    text(size: 0.76em, fill: grey, hyphenate: false, [#it.opening#references#it.closing])
  }
}

#let plain(spans) = spans.map(it => it.text).sum(default: "")

#let tabulate(it) = {
  let cell = inline.with(longest: 18)
  set text(size: 0.92em, hyphenate: false)
  set par(leading: leading * 0.85)
  let rows = it.rows.map(each => each.map(cell))
  let height(cells) = calc.max(
    ..cells.zip(it.shares).map(((each, share)) => measure([#each], width: 164mm * share - 12pt).height + 13pt),
  )
  // A table or a row stays on one page, unless moving it would leave a large gap or it would run off the page.
  let tallest = 70mm
  context {
    let heights = rows.map(height)
    let row((cells, height)) = cells.map(each => table.cell(breakable: height > tallest)[#each])
    let header = it.header.map(each => text(fill: white, weight: "bold", cell(each)))
    block(breakable: heights.sum(default: 0pt) + height(header) > tallest, table(
      columns: it.shares.map(share => share * 1fr),
      inset: (x: 6pt, y: 6.5pt),
      stroke: (_, y) => (bottom: rule),
      fill: (_, y) => if y == 0 { navy },
      table.header(..header),
      ..rows.zip(heights).map(row).join(default: ()),
    ))
  }
}

#let listing(code) = {
  set text(font: ("DejaVu Sans Mono", ..settings.fonts), size: 8.2pt, hyphenate: false)
  let lines = code.replace("\t", "    ").split("\n")
  let body = par(lines.map(each => [#breakable(each, 80)]).join(linebreak()))
  // A long listing that stayed with its citation would move whole, and leave half a page empty.
  block(width: 100%, fill: wash, inset: 9pt, radius: 2pt, sticky: lines.len() < 12, body)
}

#let note(line) = block(above: 1.1em, par(text(fill: grey, size: 0.92em, inline(line))))
#let caption(line) = block(sticky: true, above: 1.5em, below: 0.8em, par(text(size: 0.95em, inline(line))))
#let plain-line(text, style: "plain", strong: false) = ((type: "Span", text: text, style: style, strong: strong),)

#let part(it) = if it.type == "Heading" {
  heading(level: it.level, bookmarked: true, inline(it.line, longest: 40))
} else if it.type == "Items" {
  (if it.ordered { enum } else { list })(..it.lines.map(each => [#inline(each)]))
} else if it.type == "Grid" {
  it.bands.map(tabulate).join(caption(plain-line(settings.continued, style: "gap")))
} else if it.type == "Code" {
  listing(it.text)
} else if it.type == "Equation" {
  equation(it)
} else if it.type == "Picture" {
  caption(it.caption)
  context {
    let chart = image.with(bytes(it.svg), format: "svg", alt: it.description)
    let is-tall = measure(chart(width: 164mm)).height > 210mm
    block(sticky: true, above: 0.8em, if is-tall { chart(height: 210mm) } else { chart(width: 100%) })
  }
  note(it.citation)
} else if it.type == "TableOfContents" {
  block(breakable: false, above: 2em, {
    caption(plain-line(settings.contents, strong: true))
    text(size: 0.94em, outline(title: none, depth: 1))
  })
} else if it.type == "DirectAnswer" {
  set text(size: 1.05em)
  block(width: 100%, fill: wash, stroke: (left: 2.5pt + navy), inset: 11pt, for each in it.lines { par(inline(each)) })
} else if it.role == "quote" {
  block(stroke: (left: 1.5pt + rule.paint), inset: (left: 10pt, y: 3pt), sticky: true, par(inline(it.line)))
} else if it.role == "note" {
  note(it.line)
} else if it.role == "caption" {
  caption(it.line)
} else if it.role == "label" {
  block(sticky: true, below: 0.9em, par(inline(it.line)))
} else {
  par(inline(it.line))
}

#let source(it) = {
  [#breakable(it.title, 50)#metadata(none)#label("source-" + str(it.number))]
  text(size: 0.9em, fill: grey, [#h(0.6em)#breakable(it.details, 50)])
  if it.url != "" {
    let address = text(size: 0.9em, fill: blue, hyphenate: false, it.address)
    linebreak()
    if it.target == "" { address } else { link(it.target, address) }
  }
}

#let running-title = {
  let letters = plain(report.title).clusters()
  let room = if settings.cjk { 45 } else { 90 }
  if letters.len() > room { letters.slice(0, room).join() + "…" } else { letters.join() }
}

#set document(title: plain(report.title), date: none)
#set text(font: settings.fonts, fallback: false, size: size, lang: settings.lang, region: settings.region)
#set text(fill: rgb("1c2128"))
#set par(leading: leading, spacing: leading + 0.6em)
#set page(paper: "a4", margin: (x: 23mm, top: 22mm, bottom: 24mm), footer: context {
  set text(size: 8pt, fill: grey)
  grid(columns: (1fr, auto), gutter: 1em, running-title, counter(page).display("1 / 1", both: true))
})
#set list(indent: 2pt, spacing: leading + 0.3em, marker: text(font: "Libertinus Serif", fill: grey, "•"))
#set enum(indent: 2pt, spacing: leading + 0.3em)
#show math.equation: set text(font: ("New Computer Modern Math", ..settings.fonts))
#show heading: set text(fill: navy, size: size * 1.04)
#show heading: set block(above: 1.4em, below: 0.85em)
#show heading.where(level: 1): set text(size: size * 1.55)
#show heading.where(level: 1): set block(above: 1.6em, below: 0.7em)
#show heading.where(level: 1): set block(width: 100%, stroke: (bottom: rule), inset: (bottom: 6pt))
#show heading.where(level: 2): set text(size: size * 1.22)
#show heading.where(level: 3): set text(fill: blue)
#show title: set text(size: size * if plain(report.title).clusters().len() > 120 { 1.4 } else { 2.2 }, fill: navy)
#show title: set par(leading: 0.5em)
#set outline.entry(fill: text(font: "Libertinus Serif", fill: grey, repeat(gap: 0.3em, ".")))

#block(width: 100%, stroke: (bottom: 1.5pt + navy), inset: (bottom: 10pt), below: 1.4em, {
  title(inline(report.title, longest: 28))
  block(above: 1.2em, text(fill: grey, report.byline))
})
#for each in report.body { part(each) }
#if report.sources != () {
  heading(settings.sources)
  set text(size: 0.94em)
  enum(numbering: "[1]", spacing: leading + 0.55em, ..report.sources.map(it => enum.item(it.number, source(it))))
}
#v(1em)
#for each in report.closing { part(each) }
