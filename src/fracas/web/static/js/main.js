// Each module renders one part of the page when the store changes.

import "./router.js";
import "./board.js";
import "./tokens.js";
import "./overlay.js";
import "./pointer.js";
import "./keyboard.js";
import "./header.js";
import "./roster.js";
import "./action-bar.js";
import "./card.js";
import "./log.js";
import "./notices.js";
import "./command.js";
import "./start/page.js";
import "./prepare/page.js";
import "./seat.js";
import { openStream } from "./sync.js";

openStream();
