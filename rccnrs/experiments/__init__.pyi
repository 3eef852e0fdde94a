from ._active import learn_actively as learn_actively
from ._active import learning_curves as learning_curves
from ._baselines import baselines as baselines
from ._means import mean_interval as mean_interval
from ._runner import run as run
