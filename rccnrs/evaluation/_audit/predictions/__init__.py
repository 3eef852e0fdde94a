"""Which columns of a table hold predictions.

``candidates`` says what each column looks like, and ``class_sets`` joins those that are
named after the classes. ``choosing`` takes the models, or stops. ``repeats`` looks for
cases with several rows, and ``reading`` puts it all into words.
"""
