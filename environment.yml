name: mlcourse
channels:
  - conda-forge
dependencies:
  - python>=3.11,<3.14
  - babel
  - beautifulsoup4
  - filelock
  - ipywidgets>=8.1
  - jupyterlab>=4.2,<5
  - matplotlib-base>=3.9
  - mistune>=3.0
  - mpmath>=1.3
  - nbgrader>=0.9.5,<0.10
  - nh3
  - numpy>=2.0
  - psutil
  - python-dateutil
  - pyyaml
  - rich
  - scikit-learn>=1.8,<1.10
  - scipy>=1.13
  - sympy>=1.13
  - typer
  # For the tests
  - hypothesis
  - nbval
  - pytest
  - pytest-xdist
  - statsmodels
  - pip
  - pip:
      - -e .[dev,site]
