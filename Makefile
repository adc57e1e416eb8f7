# A thin front for CMake. Each target first installs the Debian packages that it lacks; see docs/installing.md.

BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=

NEED = @tools/install-packages
# Ninja for a new build folder, if it is there; an existing folder keeps its generator.
CONFIGURE = @command -v ninja >/dev/null && export CMAKE_GENERATOR=Ninja; \
	cmake -S . -B "$(BUILD)" --log-level=NOTICE $(CMAKE_FLAGS)
COMPILE = cmake --build "$(BUILD)" --parallel $(JOBS)

.PHONY: all demo test bench web lint package docs clean
.NOTPARALLEL:

all:
	$(NEED) build
	$(CONFIGURE)
	$(COMPILE)

demo: all
	"$(BUILD)/sinew" demo "$(BUILD)/demo"

test: node_modules/.package-lock.json
	$(NEED) build test
	$(CONFIGURE)
	$(COMPILE) --target all tests
	ctest --test-dir "$(BUILD)" --parallel $(JOBS) --output-on-failure --no-tests=error

bench: all node_modules/.package-lock.json
	$(NEED) bench web
	bindings/web/build
	bench/run

web: node_modules/.package-lock.json
	$(NEED) build web
	bindings/web/serve

lint:
	.ci/lint
	.ci/tidy

package:
	$(NEED) build package
	$(MAKE) BUILD="$(BUILD)/package" CMAKE_FLAGS="$(CMAKE_FLAGS) -DBUILD_SHARED_LIBS=ON -DSINEW_BUILD_TESTS=OFF \
		-DCMAKE_INSTALL_PREFIX=/usr"
	cd "$(BUILD)/package" && cpack

docs:
	$(NEED) docs
	@mkdir -p "$(BUILD)"
	SINEW_DOCS="$(BUILD)/api" doxygen docs/Doxyfile
	@echo "The API reference is in $(BUILD)/api/index.html"

clean:
	rm -rf "$(BUILD)"

node_modules/.package-lock.json: package-lock.json
	$(NEED) node
	@echo "Installing the npm packages of package.json into node_modules/"
	npm ci --no-audit --no-fund --ignore-scripts --loglevel=error
