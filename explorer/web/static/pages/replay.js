import { $ } from "../../../viewer/static/page.js";
import { Player } from "../../../viewer/static/player/player.js";
import { ServedSource } from "../served-source.js";

await Player.open($(".player"), new ServedSource($(".stage").dataset.run));
