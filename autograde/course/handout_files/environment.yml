name: mlcourse-student
channels:
  - conda-forge
dependencies:
  - python>=3.11,<3.14
  - ipywidgets>=8.1
  - jupyterlab>=4.2,<5
  - matplotlib-base>=3.9
  - mpmath>=1.3
  - numpy>=2.0
  - scikit-learn>=1.8,<1.10
  - scipy>=1.13
  - sympy>=1.13
  - pip
  - pip:
      - -e .
