# Every target does its own set-up. docs/setup.md describes them.

LIBRARY := $(shell Rscript --vanilla -e 'source("tools/library.R"); cat(project_library)' 2>/dev/null)
# R finds the library through .Rprofile here, and through this anywhere else.
WITH_LIBRARY = R_LIBS="$(CURDIR)/$(LIBRARY)"
SOURCES := DESCRIPTION NAMESPACE $(wildcard src/*.cpp src/*.h) $(shell find R data exec inst man)
# These marks lie in the installed package, so any other install removes them.
INSTALLED = $(LIBRARY)/perfshift/.installed
WITH_VIGNETTES = $(LIBRARY)/perfshift/.with-vignettes
LOGGED = >out/install.log 2>&1 || { cat out/install.log; exit 1; }
CURRENT_R = bash tools/current-r.sh
REPORT = out/report/index.html
NOTEBOOK = inst/notebooks/study.ipynb
BENCH = compare verdicts shifts watch measure read sacct report start

.PHONY: report test test-current test-engines test-devtools notebook site coverage \
  lint check bench bench-engines docs lock install package setup-report setup \
  setup-test setup-all clean
.NOTPARALLEL:

report: setup-report $(INSTALLED)
	@mkdir -p $(dir $(REPORT))
	@Rscript tools/report.R $(REPORT)

test: setup-test package
	@Rscript tools/test.R out/test-counts

test-current:
	@$(CURRENT_R) Rscript tools/test.R out/test-counts-current

test-engines:
	@$(CURRENT_R) --engines Rscript tools/test.R out/test-counts-engines runs-engines

bench-engines:
	@$(CURRENT_R) --engines Rscript bench/engines.R

test-devtools: setup-all
	Rscript -e 'quit(status = !renv::status()$$synchronized)'
	Rscript -e 'devtools::load_all(); invisible(study_table("I"))'
	Rscript -e 'devtools::test(filter = "study|shell", reporter = "check", stop_on_failure = TRUE)'
	Rscript -e 'devtools::build_vignettes()'
	test -s doc/audit.html

notebook: setup-all package
	@bash tools/system.sh notebook
	@bash tools/notebook.sh $(NOTEBOOK)

site: report notebook
	@Rscript tools/site.R $(REPORT) out/notebook/study.html

coverage:
	@$(CURRENT_R) Rscript tools/coverage.R

lint: setup-test package
	@Rscript tools/lint.R

# Fails on a note, too. The tests run from the tarball, without ../shared.
# R 4.2 also notes that the engines are not installed, which is on purpose.
check: setup-test
	@rm -rf out/check && mkdir -p out/check
	cd out/check && $(WITH_LIBRARY) R CMD build ../..
	cd out/check && $(WITH_LIBRARY) R_CHECK_ENVIRON="$(CURDIR)/tools/check.Renviron" \
	  R CMD check --no-manual perfshift_*.tar.gz
	@Rscript tools/check-log.R out/check/perfshift.Rcheck/00check.log

# The peers are not in renv.lock, so renv must not hide the other libraries.
bench: setup-test package
	@bash tools/system.sh bench
	@for name in $(BENCH); do \
	  RENV_CONFIG_AUTOLOADER_ENABLED=FALSE $(WITH_LIBRARY) Rscript bench/$$name.R || exit 1; \
	done

docs: setup-all package
	@Rscript -e 'roxygen2::roxygenise()'
	@Rscript tools/readme-figure.R
	@bash tools/system.sh notebook
	@bash tools/notebook.sh $(NOTEBOOK)
	@cp out/notebook/study.ipynb $(NOTEBOOK)

lock:
	@Rscript tools/lock.R

install: setup $(WITH_VIGNETTES)

$(WITH_VIGNETTES): $(SOURCES) $(shell find vignettes -name '*.Rmd')
	@echo 'Building and installing perfshift, with its vignettes'
	@rm -rf out/build && mkdir -p out/build
	@(cd out/build && $(WITH_LIBRARY) R CMD build ../..) $(LOGGED)
	@$(WITH_LIBRARY) R CMD INSTALL out/build/perfshift_*.tar.gz $(LOGGED)
	@touch $(INSTALLED) $@

# A quicker install, without vignettes, if the sources have changed.
package: setup $(INSTALLED)

$(INSTALLED): $(SOURCES)
	@mkdir -p out
	@$(WITH_LIBRARY) MAKEFLAGS=-j2 R CMD INSTALL . $(LOGGED)
	@touch $@

setup-report:
	@bash tools/system.sh
	@Rscript tools/restore.R report

setup:
	@bash tools/system.sh
	@Rscript tools/restore.R use

setup-test:
	@bash tools/system.sh test
	@Rscript tools/restore.R test

setup-all:
	@bash tools/system.sh all
	@Rscript tools/restore.R all

clean:
	rm -rf out src/*.o src/*.so
