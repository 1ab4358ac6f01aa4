// @ts-check
// A page about a run's space tells whether the store holds the rest of it, which may have changed by Back.
import { reloadOnReturn } from "../../../viewer/static/state.js";
import "./chores.js";

if (document.querySelector("#complete, #whole")) reloadOnReturn();
