// The pieces of an article or a slide. They match the LaTeX ones.
#let formula(body, factor) = if factor == 1 { box(body) } else {
  box(text(size: factor * 1em, body))
}

#let blank(width, height) = box(width: width, height: height, baseline: 50% - 0.3em, {
  place(bottom, dy: -0.4em, line(length: 100%, stroke: 0.4pt + luma(140)))
})

#let reason-text(body, width) = if width == 0em { box(text(0.82em, quiet-colour, body)) } else {
  box(width: width, baseline: 0.36em - 50%, {
    set text(0.82em, quiet-colour, top-edge: 0.75em, bottom-edge: -0.25em)
    set par(leading: 0.2em)
    align(right, body)
  })
}

// `pad` is the room before the left side, which ends at the alignment point.
#let row(pad, left, right, reason: none, wrap: 0em, number: none) = block(
  width: 100%, above: if left == none and right == none { 0.1em } else { 0.42em }, below: 0pt,
  tight({
    h(pad)
    if left != none or right != none { strut }
    if left != none { box(left) }
    right
    h(1fr)
    if reason != none { reason-text(reason, wrap) }
    box(width: 3em, { h(1fr); if number != none [(#number)] })
  }),
)

#let step(sticky: false, apart: false, ..rows) = block(
  width: 100%, breakable: false, sticky: sticky, above: if apart { 1em } else { 0.42em }, below: 0pt,
  rows.pos().join(),
)
#let chain(..steps) = block(width: 100%, above: 0.8em, below: 0.9em, steps.pos().join())

// A paragraph that introduces a formula stays on the formula's page.
#let paragraph(body, sticky: false) = block(width: 100%, sticky: sticky, par(body))

#let statement(sticky: false, ..pieces) = block(
  sticky: sticky, width: 100%, fill: shade-colour, inset: (x: 0.7em, y: 0.8em), breakable: false,
  pieces.pos().join(),
)

#let caption(kind, number, body) = [*#kind #number#if body != [] [:]* #body]

#let picture(drawing, factor, number, words) = block(
  width: 100%, breakable: false, above: 1.6em, below: 1.8em,
  align(center, {
    scale(factor * 100%, reflow: true, drawing)
    block(above: 1.1em, align(left, text(0.91em, caption("Figure", number, words))))
  }),
)

#let algorithm(number, words, ..lines) = block(
  width: 100%, above: 1.3em, below: 1.3em, breakable: lines.pos().len() > 24,
  stroke: (y: 0.8pt), inset: (top: 0.55em, bottom: 0.3em),
  {
    set par(justify: false)
    block(below: 0.55em, caption("Algorithm", number, words))
    block(above: 0pt, width: 100%, stroke: (top: 0.4pt), inset: (top: 0.3em), lines.pos().join())
  },
)

#let instruction(number, indent, body) = block(spacing: 0.3em, tight({
  let counter = box(width: 1.3em, { h(1fr); text(0.82em)[#number:] }) + h(0.4em + indent)
  par(hanging-indent: 2.7em + indent, leading: 0.4em, strut + if number > 0 { counter } + body)
}))

#let ruled-table(number, words, widths, sides, header, ..cells) = {
  set text(0.91em)
  set par(justify: false)
  if number > 0 {
    block(width: 100%, sticky: true, above: 1.5em, align(center, caption("Table", number, words)))
  }
  align(center, table(
    columns: widths, align: sides, column-gutter: 1.3em, inset: (x: 0pt, y: 0.42em), stroke: none,
    table.header(table.hline(stroke: 0.8pt), ..header.map(strong), table.hline(stroke: 0.5pt)),
    ..cells.pos().map(table.cell.with(breakable: false)),
    table.hline(stroke: 0.8pt),
  ))
}

#let section(level, title, points) = heading(level: level, bookmarked: true, {
  title
  if points != none { h(1fr); box(text(10pt, quiet-colour, weight: "regular", points)) }
})

#let article(width, height, margin, title, subtitle, byline, body) = {
  set page(width: width, height: height, margin: margin, numbering: "1")
  show: fonts.with(10.91pt)
  set par(justify: true, spacing: 1.05em)
  show heading: set text(accent-colour)
  show heading: set par(justify: false)
  show heading.where(level: 1): set text(12pt)
  show heading.where(level: 1): set block(above: 2.1em, below: 0.95em)
  show heading.where(level: 2): set text(10.91pt)
  show heading.where(level: 2): set block(above: 1.7em, below: 0.9em)
  align(center, {
    set par(justify: false)
    block(text(17pt, weight: "bold", title))
    if subtitle != [] { block(text(12pt, subtitle)) }
    if byline != [] { block(text(quiet-colour, byline)) }
  })
  v(0.5em)
  body
}

#let deck(title, subtitle, course, date, body) = {
  set page(width: 160mm, height: 90mm, margin: (x: 8mm, top: 4.5mm, bottom: 5mm))
  show: fonts.with(9.96pt)
  set par(spacing: 1em)
  page(align(center + horizon, {
    block(text(14.4pt, accent-colour, weight: "bold", title))
    block(text(accent-colour, subtitle))
    v(1.5em)
    block(course)
    block(date)
  }))
  body
}

#let slide(number, title, footer, factor, centred, ..pieces) = page({
  place(bottom, dy: 2mm, block(width: 100%, text(6pt, quiet-colour, footer + h(1fr) + str(number))))
  block(below: 1.1em, text(12pt, accent-colour, weight: "bold", title))
  let body = block(width: 100%, breakable: false, pieces.pos().join())
  if centred { v(1fr) }
  if factor < 1 { scale(factor * 100%, origin: top + left, reflow: true, body) } else { body }
  if centred { v(1fr) }
})
