// A link to a part of the open page loads no new page, so on a phone the menu
// would stay open over that part.
document.addEventListener("click", ({ target }) => {
  const link = target.closest(".navbar-collapse.show a:not([data-bs-toggle])");
  link?.closest(".navbar").querySelector(".navbar-toggler").click();
});
