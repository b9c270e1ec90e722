"""Every attempt and every decision of the instructor, and the marks that follow from them."""
