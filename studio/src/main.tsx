import { render } from "preact";
import { App } from "./App";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/compose.css";
import "./styles/edit.css";
import "./styles/sheet.css";
import "./styles/lookup.css";
import "./styles/report.css";
import "./styles/share.css";
import "./styles/translate.css";

render(<App />, document.getElementById("app")!);
