# `make report` and `make test` do all their own set-up.

LIBRARY = $(shell Rscript --vanilla -e 'source("tools/library.R"); cat(project_library)')
WITH_LIBRARY = R_LIBS="$(LIBRARY)$${R_LIBS:+:$$R_LIBS}"
REPORT = out/report/index.html

.PHONY: report test lint check docs lock install setup clean
.NOTPARALLEL:

report: install
	@mkdir -p $(dir $(REPORT))
	@$(WITH_LIBRARY) Rscript tools/report.R $(REPORT)

test: install
	@$(WITH_LIBRARY) Rscript tools/test.R

lint: install
	@$(WITH_LIBRARY) Rscript tools/lint.R

# Fails on a note, too.
check: setup
	@rm -rf out/check && mkdir -p out/check
	cd out/check && $(WITH_LIBRARY) R CMD build ../..
	cd out/check && $(WITH_LIBRARY) R CMD check --no-manual perfshift_*.tar.gz
	@grep -q '^Status: OK' out/check/perfshift.Rcheck/00check.log

docs: install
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

clean:
	rm -rf out src/*.o src/*.so
