# Every target does its own set-up. docs/setup.md describes them.

LIBRARY = $(shell Rscript --vanilla -e 'source("tools/library.R"); cat(project_library)')
WITH_LIBRARY = R_LIBS="$(LIBRARY)$${R_LIBS:+:$$R_LIBS}"
CURRENT_R = bash tools/current-r.sh
OFFLINE = _R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false
REPORT = out/report/index.html
BENCH = compare shifts read

.PHONY: report test test-current notebook site coverage lint check bench docs \
  lock install setup setup-all clean
.NOTPARALLEL:

report: install
	@mkdir -p $(dir $(REPORT))
	@$(WITH_LIBRARY) Rscript tools/report.R $(REPORT)

test: setup-all install
	@$(WITH_LIBRARY) Rscript tools/test.R out/test-counts

test-current:
	@$(CURRENT_R) Rscript tools/test.R out/test-counts-current

notebook:
	@$(CURRENT_R) jupyter nbconvert --execute --to html --output-dir out/notebook \
	  inst/notebooks/study.ipynb

site:
	@$(CURRENT_R) Rscript tools/site.R

coverage:
	@$(CURRENT_R) Rscript tools/coverage.R

lint: setup-all install
	@$(WITH_LIBRARY) Rscript tools/lint.R

# Fails on a note, too. The tests run from the tarball, without ../shared.
check: setup-all
	@rm -rf out/check && mkdir -p out/check
	cd out/check && $(WITH_LIBRARY) R CMD build ../..
	cd out/check && $(WITH_LIBRARY) $(OFFLINE) R CMD check --as-cran --no-manual perfshift_*.tar.gz
	@grep -q '^Status: OK' out/check/perfshift.Rcheck/00check.log

bench: setup-all install
	@bash tools/system.sh bench
	@for name in $(BENCH); do $(WITH_LIBRARY) Rscript bench/$$name.R || exit 1; done

docs: setup-all install
	@$(WITH_LIBRARY) Rscript -e 'roxygen2::roxygenise()'
	@$(WITH_LIBRARY) Rscript tools/readme-figure.R

lock:
	@$(WITH_LIBRARY) Rscript tools/lock.R

install: setup
	@mkdir -p out
	@$(WITH_LIBRARY) R CMD INSTALL --library="$(LIBRARY)" . >out/install.log 2>&1 \
	  || { cat out/install.log; exit 1; }

setup:
	@bash tools/system.sh
	@Rscript tools/restore.R

setup-all:
	@bash tools/system.sh test
	@Rscript tools/restore.R all

clean:
	rm -rf out src/*.o src/*.so
