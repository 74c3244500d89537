"""Pictures of results. Only this folder needs Matplotlib.

`graph`, `matrix` and `lines` draw the three forms of picture, and know nothing of results. The
modules that are named in the plural say what each kind of result shows in them.
"""
