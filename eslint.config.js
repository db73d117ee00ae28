import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['.venv/', 'build/', '**/node_modules/'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: ['error', 'smart'], 'no-eval': 'error', 'no-new-func': 'error', 'prefer-const': 'error' },
  },
  { files: ['bench/**'], languageOptions: { globals: globals.node } },
];
