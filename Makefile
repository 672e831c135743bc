export CGO_ENABLED = 0

PREFIX ?= $(HOME)/.local
TOOLS := $(CURDIR)/.tools
LINTER_VERSION := v2.15.0
LINTER := $(TOOLS)/golangci-lint-$(LINTER_VERSION)/golangci-lint

.PHONY: bench build example test test-jupyter test-spark notebooks lint install clean

# Writes bin/lakescript.
build:
	go build -o bin/lakescript ./cmd/lakescript

# Builds, and runs an example pipeline and the tests of the example project.
example: build
	cd notebooks && ../bin/lakescript run staging-load.ipynb
	cd notebooks/retail && ../../bin/lakescript test --mount /Volumes/retail/raw/landing=landing

# Needs only Go.
test:
	go test ./...

# Tests the kernel with Jupyter's own clients, which are installed into .tools if they are missing.
test-jupyter: build
	tests/jupyter/with-kernel python -m unittest discover --start-directory tests/jupyter

# Compares random expressions and queries with Spark, which is installed into .tools if it is missing.
CASES ?= 10000
SEED ?= 1
test-spark: build
	tests/spark/with-spark python tests/spark/compare.py --cases $(CASES) --seed $(SEED)

# Times the kernel beside DuckDB and PostgreSQL, which are installed into .tools. ONLY picks workloads by name.
bench: build $(TOOLS)/peers
	PATH="$(TOOLS)/peers/bin:$$PATH" tests/jupyter/with-kernel $(TOOLS)/peers/bin/python tests/bench/bench.py $(ONLY)

$(TOOLS)/peers:
	micromamba create --yes --quiet --prefix $@ --channel conda-forge python=3.12 nbconvert papermill jupyter_kernel_test python-duckdb postgresql=18

# Runs the example notebooks and saves their outputs.
notebooks: build
	tests/jupyter/with-kernel python -m nbconvert --execute --inplace --ExecutePreprocessor.record_timing=False notebooks/*.ipynb

lint: $(LINTER)
	go vet ./...
	GOOS=windows go vet ./kernel/... ./kernelspec/...
	$(LINTER) run

$(LINTER):
	GOBIN="$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINTER_VERSION)

# Installs the binary under PREFIX and the kernelspec for the current user.
install: build
	install -d "$(PREFIX)/bin"
	install bin/lakescript "$(PREFIX)/bin/lakescript"
	"$(PREFIX)/bin/lakescript" install

clean:
	rm -rf bin dist .tools
