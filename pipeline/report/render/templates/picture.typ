// A chart or an equation alone on a page of its own height, to be saved as a picture.
#set page(width: 164mm, height: auto, margin: (x: 0pt, y: 3pt))
#show math.equation: set text(font: ("New Computer Modern Math", "Noto Sans CJK SC"))
#let it = json(bytes(sys.inputs.part))
#if "svg" in it { image(bytes(it.svg), format: "svg", width: 100%) } else { equation(it) }
