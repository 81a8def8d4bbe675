// What every Typst source of ours starts from.
#let accent-colour = rgb("#1f4e79")
#let quiet-colour = luma(90)
#let changed-colour = rgb("#c2410c")
#let shade-colour = rgb("#f1f4f8")

#let fonts(size, body) = {
  set text(font: "New Computer Modern", size: size, lang: "en")
  show math.equation: set text(font: "New Computer Modern Math", weight: 400)
  show raw: set text(font: "DejaVu Sans Mono")
  // The font would join two hyphens or quotes into one mark.
  show regex("[-'`<>,!?]{2,}"): set text(ligatures: false)
  set par(leading: 0.56em)
  body
}

// Content whose box is its ink, so that tall formulas never touch.
#let tight(body) = {
  set text(top-edge: "bounds", bottom-edge: "bounds")
  set par(leading: 0pt, justify: false)
  body
}

#let boxed(body) = box(stroke: 0.4pt, inset: 3.4pt, tight(body))
#let strut = box(height: 1.2em, baseline: 0.36em)

#let path-through(points, ..paint) = {
  let (first, ..rest) = points.map(((x, y)) => (x * 1pt, y * 1pt))
  place(curve(..paint, curve.move(first), ..rest.map(curve.line)))
}
