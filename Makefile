# Set-up and short commands on Debian and Ubuntu. The build itself is CMake's, and works alone.

BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=
CTEST_FLAGS ?=
PYTEST_FLAGS ?=
C_TESTS = --label-exclude thorough
PYTHON_TESTS = not thorough
MAKEFLAGS += --no-print-directory
.NOTPARALLEL:

BUILD_PACKAGES = gcc libc6-dev cmake ocl-icd-opencl-dev pocl-opencl-icd clinfo
TEST_PACKAGES = libcmocka-dev pkg-config g++ python3 oclgrind zsh fish groff-base
PYTHON_PACKAGES = python3 python3-venv git default-jre-headless
BINDING_PACKAGES = octave octave-dev gnuplot-nox fonts-freefont-otf r-base-core r-base-dev \
    r-cran-codetools r-cran-igraph r-cran-knitr r-cran-markdown r-cran-testthat
LINT_PACKAGES = clang-format clang-tidy git

CTEST = ctest --parallel $(JOBS) --output-on-failure --no-tests=error $(C_TESTS) $(CTEST_FLAGS)
SOURCES = $(shell git ls-files --cached --others --exclude-standard '*.c' '*.h' '*.cl')

SUITE = PYTHONPATH=$(CURDIR)/tests/support PYTHONDONTWRITEBYTECODE=1

VENV = $(BUILD)/venv
PIP = $(VENV)/bin/python -m pip --quiet --disable-pip-version-check

.PHONY: help build demo test test-thorough test-c test-sanitized test-packages lint lint-c format clean
.PHONY: test-bindings lint-bindings
.PHONY: test-python lint-python test-devices test-runtimes test-platforms test-compilers wheels
.PHONY: package manual

help:
	@echo 'make demo            build, and estimate a mutual information whose true value is known'
	@echo 'make test            build, and run the tests'
	@echo 'make test-thorough   run the longer tests that it leaves out'
	@echo 'make test-sanitized  run the C tests, long ones too, under AddressSanitizer and UBSan'
	@echo 'make test-bindings   build the packages for Octave and R, and compare all five interfaces'
	@echo 'make test-devices    run the search and estimator tests on each emulated card; slow'
	@echo 'make test-runtimes   run them on other OpenCL runtimes, from conda-forge and Debian; slow'
	@echo 'make test-platforms  test for Windows, Arm and macOS, and each way to install; slow'
	@echo 'make test-compilers  compile the kernels with the GPU compilers of AMD and Intel; slow'
	@echo 'make wheels          build a wheel for each system, into $(BUILD)/dist'
	@echo 'make manual          render the manual into $(BUILD)/manual/html, and check its links'
	@echo 'make lint            check format and style'
	@echo 'make format          reformat the C and OpenCL sources'
	@echo 'make clean           remove $(BUILD)/'
	@echo 'Each installs the packages that it needs and lacks, and names them first.'

build:
	@scripts/install-packages $(BUILD_PACKAGES)
	cmake -S . -B $(BUILD) $(CMAKE_FLAGS)
	cmake --build $(BUILD) --parallel $(JOBS)

demo: build
	$(BUILD)/examples/demo

test: test-c test-python

test-thorough:
	@$(MAKE) test C_TESTS='--label-regex thorough' PYTHON_TESTS=thorough

test-packages:
	@scripts/install-packages $(BUILD_PACKAGES) $(TEST_PACKAGES)

test-c: test-packages build
	cd $(BUILD) && $(CTEST)

test-sanitized:
	@$(MAKE) test-c BUILD=$(BUILD)/sanitized C_TESTS='--label-exclude unsanitized' \
	    CMAKE_FLAGS='-DVICINAL_SANITIZE=address,undefined $(CMAKE_FLAGS)'

# CARDS and RUNTIMES pick some, as in CARDS='Hawaii "M1 Max"' or RUNTIMES=intel.
test-devices: test-packages build
	$(SUITE) python3 tests/devices/suites.py $(BUILD) cards $(CARDS)
	AT_LENGTH=1 $(BUILD)/tests/devices/test_oclgrind
	$(SUITE) python3 tests/devices/float64_share.py $(BUILD)

test-runtimes: test-packages build
	$(SUITE) python3 tests/devices/suites.py $(BUILD) runtimes $(RUNTIMES)

# PLATFORMS picks some of wheel, sdist, conda, macos, windows and arm.
test-platforms: test-packages build wheels
	$(SUITE) $(VENV)/bin/python tests/platforms/run_platforms.py $(BUILD) $(PLATFORMS)

# COMPILERS picks some of gfx900, gfx90a, gfx1100, gen9, arc, spir32 and spir32-cpu.
test-compilers: test-packages build
	$(SUITE) python3 tests/compilers/run_compilers.py $(BUILD) $(COMPILERS)

$(VENV)/ready: pyproject.toml
	@scripts/install-packages $(PYTHON_PACKAGES)
	@echo 'Installing into $(VENV) the groups "test", "idtxl", "lint" and "docs" of pyproject.toml'
	python3 -m venv $(VENV)
	$(PIP) install 'pip>=25.1'
	$(PIP) install --no-compile --group test --group lint --group docs
	$(PIP) install --no-compile --no-deps --group idtxl
	@touch $@

# TAGS picks some, as in TAGS=win_amd64.
wheels: $(VENV)/ready
	$(PIP) install --group wheels
	$(VENV)/bin/python scripts/build_wheels.py $(BUILD)/dist $(TAGS)

package: $(VENV)/ready
	@scripts/install-packages $(BUILD_PACKAGES)
	$(PIP) install --config-settings build-dir=$(BUILD)/wheel .

manual: package
	$(VENV)/bin/python scripts/build_manual.py . $(BUILD)/manual

test-bindings: build package
	@scripts/install-packages $(BINDING_PACKAGES)
	VICINAL_BUILD=$(BUILD) PYTHONDONTWRITEBYTECODE=1 $(VENV)/bin/python -m pytest tests/bindings

test-python: test-packages build package
	LAYER=$(abspath $(BUILD))/tests/devices/libtest_layer.so VICINAL=$(abspath $(BUILD))/vicinal \
	    $(VENV)/bin/python -m pytest --numprocesses $(JOBS) --maxprocesses 4 \
	    -m '$(PYTHON_TESTS)' $(PYTEST_FLAGS)

lint: lint-c lint-python lint-bindings

lint-bindings: $(VENV)/ready
	@scripts/install-packages $(BINDING_PACKAGES) $(LINT_PACKAGES) r-cran-lintr
	$(VENV)/bin/mh_style --brief bindings/matlab
	$(VENV)/bin/mh_lint --brief bindings/matlab
	Rscript -e 'found <- lintr::lint_dir("bindings/r"); print(found); quit(status = length(found) > 0)'
	clang-tidy --quiet $(filter bindings/%.c,$(SOURCES)) -- -std=c11 -Iinclude \
	    -isystem "$$(mkoctfile -p OCTINCLUDEDIR)" -isystem "$$(Rscript -e 'cat(R.home("include"))')"

lint-python: $(VENV)/ready
	$(VENV)/bin/ruff format --check --quiet
	$(VENV)/bin/ruff check --quiet
	$(VENV)/bin/mypy

# Built first, since clang-tidy needs the compiler's flags and the generated headers. The
# sources for Windows are in no build here; test-platforms compiles them with every warning.
lint-c: test-packages build
	@scripts/install-packages $(LINT_PACKAGES)
	@echo clang-format && clang-format --dry-run --Werror $(SOURCES)
	@echo clang-tidy && printf '%s\n' $(filter %.c,$(SOURCES)) | grep -Ev '/windows/|^bindings/' | \
	    xargs -P $(JOBS) -n 4 clang-tidy -p $(BUILD) --quiet --extra-arg=-fno-caret-diagnostics

format:
	@scripts/install-packages $(LINT_PACKAGES)
	@clang-format -i $(SOURCES)

clean:
	rm -rf $(BUILD)
