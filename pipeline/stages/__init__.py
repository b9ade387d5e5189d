"""One module for each stage of the method, with the shape of the reply that it asks for."""
