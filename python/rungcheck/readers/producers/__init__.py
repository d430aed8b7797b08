"""The files of known programs, each as its own source writes them."""
