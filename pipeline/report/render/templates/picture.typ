// A chart alone on a page of its own size, to be saved as a picture.
#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(sys.inputs.svg), format: "svg", width: 164mm)
