// The explorer of dimensions. Every list was computed by the model; nothing is estimated here.
{
  const { models, items, first } = JSON.parse(document.getElementById("explorer-data").textContent);
  const part = (selector) => document.querySelector(`#explorer ${selector}`);
  const [modelMenu, userMenu, slider] = ["[name=model]", "[name=user]", "input"].map(part);
  let model, dimension;

  function element(tag, ...children) {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  }

  function showModel() {
    model = models[modelMenu.selectedIndex];
    const buttons = model.dimensions.map((each) => {
      const button = element("button", element("small", each.dimension), " ", each.name);
      button.addEventListener("click", () => showDimension(each));
      return button;
    });
    part(".names").replaceChildren(...buttons);
    part(".count").textContent = `${buttons.length} dimensions`;
    const user = Math.min(Math.max(userMenu.selectedIndex, 0), model.users.length - 1);
    userMenu.replaceChildren(...model.users.map((each) => new Option(each.user)));
    userMenu.selectedIndex = user;
    slider.max = model.amounts.length - 1;
    showDimension(model.dimensions[0]);
  }

  function showDimension(chosen) {
    dimension = chosen;
    [...part(".names").children].forEach((button, at) => {
      button.setAttribute("aria-pressed", model.dimensions[at] === chosen);
    });
    part("h3").textContent = `${chosen.dimension}: ${chosen.name}`;
    let facts = `It holds ${(100 * chosen.variance_share).toFixed(1)}% of the variance between users.`;
    if (chosen.stability !== null) {
      const others = model.has_other_seeds ? "other seeds find" : "other starts of the lens, on this one model, find";
      facts += ` Its stability is ${chosen.stability.toFixed(2)}, where 1 means that ${others} the same dimension.`;
    }
    part(".facts").textContent = facts;
    for (const end of ["high", "low"]) {
      part(`.${end} .tags`).textContent = chosen[`${end}_tags`].join(", ") || "No clear tag";
      part(`.${end} ul`).replaceChildren(...chosen[`${end}_items`].map((title) => element("li", title)));
    }
    slider.value = model.amounts.indexOf(0);
    showList();
  }

  function showList() {
    const user = model.users[userMenu.selectedIndex];
    const lists = user?.lists[dimension.dimension];
    part(".steer").hidden = !lists;
    part(".unsteered").hidden = Boolean(lists);
    if (!lists) return;
    const amount = model.amounts[slider.value];
    const own = lists[model.amounts.indexOf(0)];
    const mostly = user.tags.length ? `, most often tagged ${user.tags.join(", ")}` : "";
    part(".history").textContent = `This user has ${user.history_length} items${mostly}.`;
    const signed = `${amount > 0 ? "+" : amount < 0 ? "−" : ""}${Math.abs(amount)}`;
    part("output").textContent = `${signed} standard deviation${Math.abs(amount) === 1 ? "" : "s"}`;
    slider.setAttribute("aria-valuetext", part("output").textContent);
    const rows = lists[slider.value].map((place) => {
      const [id, title, tags] = items[place];
      const row = element("li", element(own.includes(place) ? "span" : "mark", title), " ", element("small", tags));
      row.dataset.item = id;
      return row;
    });
    part("ol").replaceChildren(...rows);
    const steer = `{"${dimension.dimension}": ${amount}}`;
    part("code").textContent = `load_model("${model.run}").recommend(${JSON.stringify(user.user)}, steer=${steer})`;
  }

  modelMenu.append(...models.map((each) => new Option(each.title)));
  modelMenu.selectedIndex = first;
  modelMenu.addEventListener("change", showModel);
  userMenu.addEventListener("change", showList);
  slider.addEventListener("input", showList);
  showModel();
}
