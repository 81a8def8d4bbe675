// The width and height, in em, of each snippet in the input.
#let snippets = eval(sys.inputs.snippets)
#context [#metadata(snippets.map(snippet => {
  let size = measure(snippet)
  (size.width / 10pt, size.height / 10pt)
})) <sizes>]
