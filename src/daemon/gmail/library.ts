// Imported lazily. The package is CommonJS, whose named exports the bundle keeps only for a static import.
export {auth, gmail} from '@googleapis/gmail'
