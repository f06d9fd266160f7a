import body from "./page/body.html" with { type: "text" };
import chart from "./page/chart.js" with { type: "text" };
import detailStyle from "./page/detail.css" with { type: "text" };
import detail from "./page/detail.js" with { type: "text" };
import dom from "./page/dom.js" with { type: "text" };
import listStyle from "./page/list.css" with { type: "text" };
import list from "./page/list.js" with { type: "text" };
import main from "./page/main.js" with { type: "text" };
import overviewStyle from "./page/overview.css" with { type: "text" };
import overview from "./page/overview.js" with { type: "text" };
import theme from "./page/theme.css" with { type: "text" };

/** The page's fixed markup. */
export const BODY: string = body;

/** The page's style sheet. */
export const STYLE: string = [theme, overviewStyle, listStyle, detailStyle].join("");

/** The page's modules as one, each after those it imports: an inline script cannot import. */
export const SCRIPT: string = [dom, chart, overview, list, detail, main].join("")
  .replace(/^import [^;]+;\n/gm, "");
