# Every target does its own set-up. docs/setup.md describes them.

from_r = $(shell Rscript --vanilla -e 'source("tools/library.R"); cat($(1))' 2>/dev/null)
LIBRARY := $(call from_r,project_library)
# renv's library is named from here, and that of `make conda` in full.
IN_CONDA := $(filter /%,$(LIBRARY))
# R finds the library through .Rprofile here, and through this anywhere else.
WITH_LIBRARY = R_LIBS="$(if $(IN_CONDA),,$(CURDIR)/)$(LIBRARY)"
SOURCES := DESCRIPTION NAMESPACE $(wildcard configure src/Makevars src/*.cpp src/*.h) $(shell find R data exec inst man)
# These marks lie in the installed package, so any other install removes them.
INSTALLED = $(LIBRARY)/perfshift/.installed
WITH_VIGNETTES = $(LIBRARY)/perfshift/.with-vignettes
BUILT = out/build/.built
# RStudio brings its own pandoc.
HAS_PANDOC = PATH="$$PATH:$$RSTUDIO_PANDOC" command -v pandoc >/dev/null
LOGGED = >out/install.log 2>&1 || { cat out/install.log; exit 1; }
CURRENT_R = bash tools/current-r.sh
CONDA_ENV = $(CURDIR)/.conda
# Regular expressions that pick test files by name.
ONLY = .
EXCEPT = ^$$
# The file that gets each test's outcome.
OUTCOMES = out/$@.tsv
REPORT = out/report/index.html
NOTEBOOK = inst/notebooks/study.ipynb
BENCH = $(filter-out helpers engines first-report patterns,$(basename $(notdir $(wildcard bench/*.R))))

.PHONY: report conda test test-current test-engines test-devtools notebook site \
  coverage lint check bench bench-engines docs lock install package setup-report \
  setup setup-test setup-all clean
.NOTPARALLEL:
.DEFAULT_GOAL := report

# CI runs several targets at once. It installs everything first, and sets READY.
ifndef READY
report: setup-report $(INSTALLED)
test lint bench: setup-test package
check: setup-test $(BUILT)
test-devtools: setup-all
site docs: setup-all package
endif

report:
	@mkdir -p $(dir $(REPORT))
	@Rscript tools/report.R $(REPORT)

conda:
	@bash tools/conda.sh "$(CONDA_ENV)" -- make -s report
	@echo 'The command is $(CONDA_ENV)/bin/perfshift'

test:
	@Rscript tools/test.R '$(OUTCOMES)' '$(ONLY)' '$(EXCEPT)'

test-current:
	@$(CURRENT_R) Rscript tools/test.R '$(OUTCOMES)' '$(ONLY)' '$(EXCEPT)'

test-engines:
	@$(CURRENT_R) --engines Rscript tools/test.R '$(OUTCOMES)' runs-engines

bench-engines:
	@$(CURRENT_R) --engines Rscript bench/engines.R

test-devtools:
	@bash tools/test-devtools.sh

notebook:
	@$(CURRENT_R) --notebook bash tools/notebook.sh $(NOTEBOOK)

site: report notebook
	@Rscript tools/site.R $(REPORT) out/notebook/study.html

coverage:
	@$(CURRENT_R) Rscript tools/coverage.R

lint:
	@Rscript tools/lint.R

# Fails on a note, too. `make test` runs the tests, and building the package has
# run the vignettes. R 4.2 notes that the engines are not installed, which is on
# purpose.
check:
	@rm -rf out/check && mkdir -p out/check
	cd out/check && $(WITH_LIBRARY) R_CHECK_ENVIRON="$(CURDIR)/tools/check.Renviron" \
	  R CMD check --no-manual --no-tests --no-vignettes ../build/perfshift_*.tar.gz
	@Rscript tools/check-log.R out/check/perfshift.Rcheck/00check.log

# The peers are not in renv.lock, so renv must not hide the other libraries.
bench:
	@bash tools/system.sh bench
	@for name in $(BENCH); do \
	  RENV_CONFIG_AUTOLOADER_ENABLED=FALSE $(WITH_LIBRARY) Rscript bench/$$name.R || exit 1; \
	done

docs:
	@Rscript -e 'roxygen2::roxygenise()'
	@Rscript tools/readme-figure.R
	@bash tools/system.sh notebook
	@bash tools/notebook.sh $(NOTEBOOK)
	@Rscript tools/shrink-notebook.R out/notebook/study.ipynb $(NOTEBOOK)

lock:
	@Rscript tools/lock.R

# The set-up may have installed pandoc, so the choice is made only after it.
install: setup
	@if $(HAS_PANDOC); then $(MAKE) -s $(WITH_VIGNETTES); else \
	  $(MAKE) -s $(INSTALLED) && \
	  echo 'Installed perfshift without its vignettes, because pandoc was not found.'; fi

$(WITH_VIGNETTES): $(BUILT)
	@echo 'Installing perfshift, with its vignettes'
	@$(WITH_LIBRARY) R CMD INSTALL out/build/perfshift_*.tar.gz $(LOGGED)
	@touch $(INSTALLED) $@

$(BUILT): $(SOURCES) .Rbuildignore $(shell find vignettes tests -name '*.R*')
	@echo 'Building perfshift and its vignettes'
	@rm -rf out/build
	@bash tools/copy-sources.sh out/build/perfshift
	@(cd out/build && $(WITH_LIBRARY) R CMD build perfshift) $(LOGGED)
	@touch $@

# A quicker install, without vignettes, if the sources have changed.
package: setup $(INSTALLED)

# The object files in src/ are kept for renv's R, and would not suit another.
$(INSTALLED): $(SOURCES)
	@mkdir -p out
	@$(WITH_LIBRARY) MAKEFLAGS=-j2 R CMD INSTALL $(if $(IN_CONDA),--preclean --clean) . $(LOGGED)
	@touch $@

# set_up(system packages, R packages). A conda environment has brought its own.
set_up = $(if $(IN_CONDA),true,bash tools/system.sh $(1) && Rscript tools/restore.R $(2))

setup-report:
	@$(call set_up,report,report)

setup:
	@$(call set_up,use,use)

setup-test:
	@$(call set_up,test,test)

setup-all:
	@$(call set_up,all,all)

clean:
	rm -rf out src/*.o src/*.so
