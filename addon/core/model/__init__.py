"""The data that passes between the stages, with the options, errors and limits."""
