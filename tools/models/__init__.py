"""The demo models, and the little modelling kit that they are made with. Metres and radians; +Y is up."""
