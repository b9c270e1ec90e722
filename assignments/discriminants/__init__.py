"""Linear discriminants: their geometry, many classes, Fisher's direction and the perceptron."""
